<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <B/>
      <Precondition if="t == 1" else="SKIPPED"><A/></Precondition>
    </ReactiveSequence>
  </BehaviorTree>
</root>
