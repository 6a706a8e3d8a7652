<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <RunOnce><Script code="a := 1; b := 10; _own := 5; total := 0"/></RunOnce>
      <SubTree ID="Add" to="{a}" step="2"/>
      <SubTree ID="Add" to="{b}"/>
      <SubTree ID="Outer" _autoremap="true" b="100"/>
      <SubTree ID="Renamed" a="{=}"/>
      <ShowInt value="{a}"/>
      <ShowInt value="{b}"/>
      <ShowInt value="{_own}"/>
      <ShowInt value="{total}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Add">
    <Script code="to += step; @total += 1"/>
  </BehaviorTree>
  <BehaviorTree ID="Outer">
    <Sequence>
      <Script code="_own := 50; b += 1"/>
      <SubTree ID="Add" to="{a}" step="{b}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Renamed">
    <Sequence>
      <Script code="value := a * 2; b := 0"/>
      <ShowInt value="{=}"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="ShowInt"><input_port name="value" type="int"/></Action>
    <SubTree ID="Add"><inout_port name="to"/><input_port name="step" default="7"/></SubTree>
  </TreeNodesModel>
</root>
