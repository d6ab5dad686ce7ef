/* Stands in for libFuzzer: runs a target on each seed in a folder, which it must take, and on a few
 * mutants of each. */
#include <string.h>

#include "base/file.h"
#include "base/folder.h"
#include "tests/fuzz/harness.h"
#include "tests/support/random.h"

enum {
    MUTANTS = 20,
    ROOM_BYTES = 4096, /* for a mutant to grow by */
};

static Random mutations = {1};

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t room)
{
    if (count > 0 && count <= room) {
        bytes[random_index(&mutations, (int)count)] ^= 1U << random_index(&mutations, 8);
    }
    return count;
}

/* For the targets that have no mutator of their own. */
__attribute__((weak)) size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t room,
                                                     unsigned seed)
{
    (void)seed;
    return LLVMFuzzerMutate(bytes, count, room);
}

static void replay(const char *path)
{
    Error error;
    CharArray seed = {0};
    ByteArray mutant = {0};
    INSIST(file_read(path, LARGEST_FILE_BYTES, &seed, &error) == STATUS_OK);
    int refusals = refusal_count();
    LLVMFuzzerTestOneInput((const uint8_t *)seed.items, seed.count);
    insist(refusal_count() == refusals, "the seed is taken", path, 1);
    INSIST(array_resize(&mutant, seed.count + ROOM_BYTES) == STATUS_OK);
    for (int trial = 0; trial < MUTANTS; trial++) {
        memcpy(mutant.items, seed.items, seed.count);
        size_t count = LLVMFuzzerCustomMutator(mutant.items, seed.count, mutant.count, trial);
        LLVMFuzzerTestOneInput(mutant.items, count);
    }
    array_free(&seed);
    array_free(&mutant);
}

int main(int count, char **words)
{
    Error error;
    FileNameArray names = {0};
    INSIST(count == 2 && folder_list(words[1], NULL, &names, &error) == STATUS_OK);
    INSIST(names.count > 0);
    for (int name = 0; name < names.count; name++) {
        Path path;
        INSIST(path_join(&path, words[1], names.items[name].text, &error) == STATUS_OK);
        replay(path.text);
    }
    array_free(&names);
    return 0;
}
