<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <Switch2 variable="{t}" case_1="1" case_2="RED"><A/><B/><C/></Switch2>
    </ReactiveSequence>
  </BehaviorTree>
</root>
