<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <ShowInt value="{log}"/>
      <Switch2 variable="{t}" case_1="1" case_2="2" _onHalted="log += 1"><A _skipIf="true"/><B/><C/></Switch2>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="ShowInt"><input_port name="value" type="int"/></Action>
  </TreeNodesModel>
</root>
