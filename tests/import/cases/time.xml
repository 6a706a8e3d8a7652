<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <Script code="limit := 250"/>
      <Inverter><Timeout msec="{limit}"><A/></Timeout></Inverter>
      <Delay delay_msec="150"><B/></Delay>
      <Sleep msec="0"/>
      <Sleep msec="150"/>
      <Timeout msec="0"><C/></Timeout>
    </Sequence>
  </BehaviorTree>
</root>
