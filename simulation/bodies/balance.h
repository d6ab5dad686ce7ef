/* Balances the net force and torque on bodies, by moving each as a rigid body.
 *
 * A Newton iteration moves nodes along straight lines, so it can turn a stiff body only by
 * stretching it, and in floats the stiffness swamps the mass. Its updates are then tiny although
 * the step is far from solved. Elastic forces have no net force or torque, so this solve leaves
 * them out, works in doubles, and turns each body by a true rotation. */
#pragma once

#include "contact/move.h"
#include "simulation/bodies/term_sums.h"

typedef struct BalancedBody {
    RigidBlock inverse; /* of its own block, within its freedom */
    Twist residual, preconditioned, direction, product, solution;
} BalancedBody;

/* Working memory. A zeroed Balance is empty. */
typedef struct Balance {
    ARRAY(BalancedBody) bodies;
    ByteArray moves; /* by body */
    TermSums term_sums;
    PairSet pairs;
    ARRAY(RigidBlock) blocks; /* by pair */
    Vec3Array shifts;         /* by node: how far the last solve moved it */
} Balance;

typedef struct BalanceJob {
    Bodies *bodies; /* those that move are measured again */
    const Packed *packed;
    const Move *move;
    const HostTerms *host; /* with its forces as they are at the move's end */
    double length;         /* s: of the step */
    bool only_stiff;
} BalanceJob;

typedef struct BalanceResult {
    bool moved;   /* else the shifts mean nothing */
    double error; /* root joules: in the energy norm, before the move */
} BalanceResult;

/* Whether sound crosses the body so often in a step that Newton's iterations cannot turn it. */
bool body_is_stiff(const Body *body, const Packed *packed, double length);

Status balance_bodies(Balance *balance, const BalanceJob *job, BalanceResult *result);
void balance_free(Balance *balance);
