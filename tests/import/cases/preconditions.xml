<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <Sequence>
        <A _failureIf="t == 1" _successIf="t &lt;= 2" _skipIf="t &lt;= 3"/>
        <B _while="t != 3 &amp;&amp; t &lt; 9" _skipIf="t == 2"/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
</root>
