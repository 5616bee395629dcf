/* A component with nested structs, ranges and help. */
#ifndef TEST_ROBOT_H
#define TEST_ROBOT_H

#include "shoal/type.h"

typedef struct {
    shoal_entity holds;
    float reach;
    int32_t fingers;
} Arm;
SHOAL_COMPONENT(Arm, SHOAL_ENTITY(holds), SHOAL_F32(reach), SHOAL_DEFAULT(0.5),
                SHOAL_RANGE(0.1, 2.2), SHOAL_HELP("In metres."), SHOAL_I32(fingers));

typedef struct {
    Arm tail;
    Arm arms[2];
} Robot;
SHOAL_COMPONENT(Robot, SHOAL_FORMERLY("Droid"), SHOAL_STRUCT(tail, Arm), SHOAL_STRUCT(arms, Arm));

#endif
