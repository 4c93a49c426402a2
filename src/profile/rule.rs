//! The questions that each runtime answers in its own way.

macro_rules! rules {
    ($($rule:ident $id:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// The name that traces and the docs cite.
            pub fn id(self) -> &'static str {
                match self { $(Rule::$rule => $id),* }
            }
        }
    };
}

rules! {
    StepOrder "step-order",
    AlarmOrder "alarm-order",
    KeyOrder "key-order",
    RoomEventOrder "room-event-order",
    CreationCode "creation-code",
    PlacedExist "placed-exist",
    AnimateWhen "animate-when",
    MotionPasses "motion-passes",
    OutsideRoom "outside-room",
    SpawnSamePhase "spawn-same-phase",
    WithOrder "with-order",
    WithDestroyed "with-destroyed",
    DotRead "dot-read",
    DotWrite "dot-write",
    CollisionLeader "collision-leader",
    CollisionTargets "collision-targets",
    CollisionSameObject "collision-same-object",
    SolidReadvance "solid-readvance",
    FirstHit "first-hit",
    Bbox "bbox",
    DrawTies "draw-ties",
    CleanUpEvent "clean-up-event",
    SpawnIds "spawn-ids",
    Epsilon "epsilon",
    Truthy "truthy",
    BuiltinPrecision "builtin-precision",
    ArgumentOrder "argument-order",
    Rng "rng",
}
