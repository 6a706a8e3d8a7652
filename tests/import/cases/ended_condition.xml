<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <WhileDoElse><A _failureIf="t &gt;= 2"/><B/><C/></WhileDoElse>
    </ReactiveSequence>
  </BehaviorTree>
</root>
