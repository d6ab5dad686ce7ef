"""The drape test, on a mesh coarse enough to take a moment."""

import numpy as np

from tests.cli.harness import ProgramTest, read_obj
from tests.cli.physics.drape import (DISC_RADIUS, PRESETS, TABLE_RADIUS, drape, drape_coefficient,
                                     write_disc)


class DrapeTest(ProgramTest):
    def test_the_coefficient_of_a_cone_is_its_share_of_the_ring(self) -> None:
        write_disc(self.folder / "disc.obj")
        disc = read_obj(self.folder / "disc.obj")
        for radius in (TABLE_RADIUS, 0.12, DISC_RADIUS):
            cone = np.array(disc.positions) * radius / DISC_RADIUS
            cone[:, 2] = -np.linalg.norm(cone, axis=1)
            share = (radius ** 2 - TABLE_RADIUS ** 2) / (DISC_RADIUS ** 2 - TABLE_RADIUS ** 2)
            self.assertAlmostEqual(drape_coefficient(cone, disc.faces), 100 * share, delta=0.3)

    def test_a_stiffer_preset_casts_a_wider_shadow(self) -> None:
        # No coarser: an edge must be under the limpest bending length, which is 9 mm.
        coefficients = [drape(preset, 0.008) for preset in PRESETS]
        self.assertTrue((np.diff(coefficients) > 0).all(), coefficients)
