#include "cloth/lead_in.h"

#include "cloth/model.h"

/* s: about as fast as a person takes up a pose. */
static const double LEAD_IN_TIME = 0.5;
/* Of a frame: a frame's own start must not fall into the one before by rounding. */
static const double FRAME_ROUNDING = 1e-6;

double lead_in_share(const Model *model, double time)
{
    double length = smaller(LEAD_IN_TIME, model->preroll_frames / model->fps);
    return time >= 0 ? 1 : smoothstep(1 + time / length);
}

LeadInFrame lead_in_frame(const Model *model, double time)
{
    double frame = floor(time * model->fps + FRAME_ROUNDING);
    double start = frame / model->fps;
    return (LeadInFrame){
        .time = start,
        .length = 1 / model->fps,
        .shares = {lead_in_share(model, start), lead_in_share(model, (frame + 1) / model->fps)},
    };
}

Vec3 lead_in_shift(const LeadIn *lead_in, int position, double share)
{
    int count = lead_in->shifts.count / lead_in->poses;
    int next = int_min((int)(share * lead_in->poses), lead_in->poses - 1);
    const Vec3 *later = &lead_in->shifts.items[next * count + position];
    return vec3_lerp(next > 0 ? *(later - count) : vec3(0, 0, 0), *later,
                     share * lead_in->poses - next);
}
