#include "base/math/mat3.h"

Mat3 mat3_from_euler_degrees(Vec3 degrees)
{
    Vec3 angles = vec3_scale(degrees, radians(1));
    Vec3 s = vec3(sin(angles.x), sin(angles.y), sin(angles.z));
    Vec3 c = vec3(cos(angles.x), cos(angles.y), cos(angles.z));
    return (Mat3){{
        {c.z * c.y, c.z * s.y * s.x - s.z * c.x, c.z * s.y * c.x + s.z * s.x},
        {s.z * c.y, s.z * s.y * s.x + c.z * c.x, s.z * s.y * c.x - c.z * s.x},
        {-s.y, c.y * s.x, c.y * c.x},
    }};
}
