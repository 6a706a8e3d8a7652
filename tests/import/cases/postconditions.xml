<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <ShowInt value="{log}"/>
      <ScriptCondition code="t != 5"/>
      <A _skipIf="t == 7" _successIf="t == 6" _onSuccess="log = 1" _onFailure="log = 2" _onHalted="log = 3" _post="log *= 10"/>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="ShowInt"><input_port name="value" type="int"/></Action>
  </TreeNodesModel>
</root>
