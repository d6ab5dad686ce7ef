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

/* Rodrigues' formula. */
Mat3 mat3_from_turn(Vec3 turn)
{
    double angle = vec3_length(turn);
    Vec3 axis = vec3_unit(turn);
    Vec3 s = vec3_scale(axis, sin(angle));
    Sym3 m = sym3_add(sym3_isotropic(cos(angle)), sym3_outer(axis, 2 * square(sin(angle / 2))));
    return (Mat3){{
        {m.xx, m.xy - s.z, m.xz + s.y},
        {m.xy + s.z, m.yy, m.yz - s.x},
        {m.xz - s.y, m.yz + s.x, m.zz},
    }};
}

Sym3 sym3_inverse(Sym3 m)
{
    Sym3 cofactors = {m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz,
                      m.xx * m.yy - m.xy * m.xy, m.xz * m.yz - m.xy * m.zz,
                      m.xy * m.yz - m.xz * m.yy, m.xy * m.xz - m.xx * m.yz};
    double determinant = m.xx * cofactors.xx + m.xy * cofactors.xy + m.xz * cofactors.xz;
    return sym3_scale(cofactors, determinant != 0 ? 1 / determinant : 0);
}
