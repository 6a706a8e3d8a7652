<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <LoopDouble queue="1.5;2" value="{x}"><Sequence><ShowFloat value="{x}"/><A/></Sequence></LoopDouble>
      <Script code="names := 'ann;bo'"/>
      <LoopString queue="{names}" value="{name}" if_empty="FAILURE"><ShowText value="{name}"/></LoopString>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="ShowFloat"><input_port name="value" type="double"/></Action>
    <Action ID="ShowText"><input_port name="value" type="std::string"/></Action>
  </TreeNodesModel>
</root>
