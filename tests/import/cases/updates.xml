<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Script code="t := 0; log := 0"/></RunOnce>
      <Script code="t += 1"/>
      <Script code="goal := 5" _skipIf="t != 2 &amp;&amp; t != 5"/>
      <SkipUnlessUpdated entry="goal"><A/></SkipUnlessUpdated>
      <ForceSuccess><Sequence><WasEntryUpdated entry="{goal}"/><C/></Sequence></ForceSuccess>
      <WaitValueUpdate entry="goal"><B/></WaitValueUpdate>
    </ReactiveSequence>
  </BehaviorTree>
</root>
