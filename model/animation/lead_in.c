#include "model/animation/lead_in.h"

Vec3 lead_in_shift(const LeadIn *lead_in, int position, double share)
{
    int count = lead_in->shifts.count / lead_in->poses;
    int next = int_min((int)(share * lead_in->poses), lead_in->poses - 1);
    const Vec3 *later = &lead_in->shifts.items[next * count + position];
    return vec3_lerp(next > 0 ? *(later - count) : vec3(0, 0, 0), *later,
                     share * lead_in->poses - next);
}
