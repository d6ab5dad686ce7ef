/* Stands in for libFuzzer: runs a target on each seed in a folder, which it must take, and on a few
 * mutants of each; then on each input in a second folder, which once broke it. */
#include <string.h>

#include "base/os/file.h"
#include "base/os/folder.h"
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

static void replay_finding(const char *path, const CharArray *input)
{
    (void)path;
    LLVMFuzzerTestOneInput((const uint8_t *)input->items, input->count);
}

static void replay_seed(const char *path, const CharArray *seed)
{
    ByteArray mutant = {0};
    int refusals = refusal_count();
    replay_finding(path, seed);
    insist(refusal_count() == refusals, "the seed is taken", path, 1);
    INSIST(array_resize(&mutant, seed->count + ROOM_BYTES) == STATUS_OK);
    for (int trial = 0; trial < MUTANTS; trial++) {
        memcpy(mutant.items, seed->items, seed->count);
        size_t count = LLVMFuzzerCustomMutator(mutant.items, seed->count, mutant.count, trial);
        LLVMFuzzerTestOneInput(mutant.items, count);
    }
    array_free(&mutant);
}

static void replay_folder(const char *folder, void (*replay)(const char *, const CharArray *))
{
    Error error;
    FileNameArray names = {0};
    CharArray input = {0};
    INSIST(folder_list(folder, NULL, &names, &error) == STATUS_OK && names.count > 0);
    for (int name = 0; name < names.count; name++) {
        Path path;
        INSIST(path_join(&path, folder, names.items[name].text, &error) == STATUS_OK);
        INSIST(file_read(path.text, LARGEST_FILE_BYTES, &input, &error) == STATUS_OK);
        replay(path.text, &input);
    }
    array_free(&names);
    array_free(&input);
}

int main(int count, char **words)
{
    INSIST(count == 3);
    replay_folder(words[1], replay_seed);
    if (folder_exists(words[2])) {
        replay_folder(words[2], replay_finding);
    }
    return 0;
}
