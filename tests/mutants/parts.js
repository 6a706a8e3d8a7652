// Where faults are planted, and which test programs must notice. None of those holds a golden hash, which would
// notice any change, right or wrong.

export const parts = {
  tree: {
    sources: /^src\/(mind\/tree\/\w+|world\/(node|actions|think|waking))\.c$/,
    tests: `mind.scripts mind.properties mind.choice mind.twins mind.characters engine.api engine.guards engine.natives
      testing.scenes claims.claims machine.machines machine.resources mail.messages query.node styles.styles
      slices.rates slices.profile trace.why trace.recorder save.edits htn.planner htn.reloads morph.morphs`,
  },
  mail: {
    // Not ahead.c, which only warms the cache; the other three belong to the compiler.
    sources: /^src\/world\/mail\/(?!(ahead|declare|subscribe|wiring)\.)\w+\.c$/,
    tests: `mail.messages mail.exactly_once chain.links chain.levels machine.machines squads.squads trace.why
      trace.witnesses missions.missions`,
  },
  planner: {
    // The files that are left out belong to the compiler.
    sources: /^src\/(plan|mind\/htn)\/(?!(prepare|branch|build|items|system)\.)\w+\.c$/,
    tests: 'plan.core htn.planner htn.reloads htn.compiling htn.random htn.why hddl.solve slices.jobs',
  },
};
