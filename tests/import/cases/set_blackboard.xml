<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <RunOnce>
        <Sequence>
          <SetBlackboard output_key="rounds" value="2"/>
          <Script code="code := '007'"/>
          <SetBlackboard output_key="copy" value="{code}"/>
        </Sequence>
      </RunOnce>
      <Repeat num_cycles="{rounds}"><ShowText value="{copy}"/></Repeat>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="ShowText"><input_port name="value" type="std::string"/></Action>
  </TreeNodesModel>
</root>
