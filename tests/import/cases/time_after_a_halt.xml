<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <A/>
      <Delay delay_msec="250"><B/></Delay>
    </ReactiveSequence>
  </BehaviorTree>
</root>
