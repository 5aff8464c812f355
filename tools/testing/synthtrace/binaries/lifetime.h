/* SPDX-License-Identifier: GPL-2.0 */
/*
 * synthctl ends when it refuses a file, and until then frees nothing that it planned with.
 * A fuzzer must go on to the next input, so here neither is final.
 */
#ifndef BINARIES_LIFETIME_H
#define BINARIES_LIFETIME_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Calls @step. If that refuses its input, prints the message and returns. */
void attempt(void (*step)(const char *), const char *argument);

/* Frees what was given to until_exit() during the attempts so far. */
void forget_attempts(void);

#endif /* BINARIES_LIFETIME_H */
