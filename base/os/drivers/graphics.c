#define _POSIX_C_SOURCE 200809L

#include "base/os/drivers/graphics.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"

bool graphics_card_is_possible(void)
{
#if defined(__linux__) && defined(__x86_64__)
    /* What drivers talk to: those in the kernel's tree, AMD's, NVIDIA's, and Windows' under WSL.
     * NVIDIA's library can make its own node. On Arm, each vendor has another. */
    static const char *const nodes[] = {"/dev/dri", "/dev/kfd", "/dev/nvidiactl",
                                        "/proc/driver/nvidia", "/dev/dxg"};
    for (int index = 0; index < ARRAY_LENGTH(nodes); index++) {
        if (access(nodes[index], F_OK) == 0) {
            return true;
        }
    }
    /* A driver that the user has named may need none, as one for a remote card does not. */
    return getenv("OCL_ICD_VENDORS") || getenv("OCL_ICD_FILENAMES");
#else
    return true;
#endif
}
