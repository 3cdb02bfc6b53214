export type Topic = "demand" | "source" | "route" | "cost";

/** The phrases that fill the slots of a sentence, by topic. */
export const PHRASES: Record<Topic, Record<"thing" | "measure" | "cause" | "action", string[]>> = {
  demand: {
    thing: [
      "the boiler plant",
      "the radiator circuit",
      "the hot water system",
      "the roof insulation",
      "the heat meter",
    ],
    measure: ["peak demand", "gas use", "the return temperature", "overnight load", "heat loss"],
    cause: [
      "single glazing",
      "poorly balanced radiators",
      "timers left on at weekends",
      "scale in the pipework",
    ],
    action: [
      "rebalance the radiators",
      "lower the flow temperature",
      "insulate the risers",
      "replace the controls",
    ],
  },
  source: {
    thing: [
      "the river intake",
      "the heat exchanger",
      "the compressor",
      "the substation",
      "the standby boiler",
    ],
    measure: ["heat output", "electricity use", "seasonal efficiency", "the intake flow", "running time"],
    cause: [
      "silt on the screens",
      "cold water after snowmelt",
      "low spring tides",
      "frequent stops and starts",
    ],
    action: [
      "move the intake upstream",
      "add a second compressor",
      "clean the screens weekly",
      "enclose the plant",
    ],
  },
  route: {
    thing: [
      "the main trench",
      "the valve chamber",
      "the storage tank",
      "the pipe bridge",
      "the pumping station",
    ],
    measure: [
      "the pressure drop",
      "the rate of digging",
      "standing heat loss",
      "settlement",
      "usable capacity",
    ],
    cause: ["unmapped cables", "high groundwater", "made ground behind the wall", "old timber piles"],
    action: [
      "dig more trial pits",
      "use a shallower trench",
      "share the trench with the water main",
      "pile the base",
    ],
  },
  cost: {
    thing: [
      "the standing charge",
      "the connection fee",
      "the maintenance contract",
      "the loan",
      "the repair fund",
    ],
    measure: [
      "the cost of heat",
      "annual revenue",
      "the average bill",
      "capital spending",
      "the operating margin",
    ],
    cause: [
      "electricity prices",
      "late connections",
      "higher interest rates",
      "a shortage of qualified welders",
    ],
    action: [
      "fix the power price",
      "phase the connections",
      "tender the work in two lots",
      "cap the yearly increase",
    ],
  },
};

export const COMMON_PHRASES = {
  place: [
    "the fish market",
    "the north quay",
    "the primary school",
    "the ferry terminal",
    "the swimming pool",
    "the old customs house",
    "the clinic",
    "the terraces on the hill",
  ],
  month: ["October", "November", "December", "January", "February", "March"],
  direction: ["above", "below"],
};
