<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <RunOnce><Script code="n := 0x0A; x := 0.5; color := RED; word := 'a' + 'b' .. 7; on := false"/></RunOnce>
      <Script code="n += 3; n *= 2; x /= 4; on = !on; color = color == RED ? BLUE : RED"/>
      <ShowInt value="{n}"/>
      <ShowFloat value="{x}"/>
      <ShowText value="{word}"/>
      <Script code="bits := (n &amp; 6 | 1) ^ ~color; half := n / 4 - -1"/>
      <ShowInt value="{bits}"/>
      <ShowFloat value="{half}"/>
      <Script code="inside := 20 &lt; n &lt;= 58 &amp;&amp; (on || 0.1 + 0.2 == 0.3) &amp;&amp; n != '7'"/>
      <ShowBool value="{inside}"/>
      <ScriptCondition code="count := n == 58 ? 0 : 1; count"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="ShowInt"><input_port name="value" type="int"/></Action>
    <Action ID="ShowFloat"><input_port name="value" type="double"/></Action>
    <Action ID="ShowText"><input_port name="value" type="std::string"/></Action>
    <Action ID="ShowBool"><input_port name="value" type="bool"/></Action>
  </TreeNodesModel>
</root>
