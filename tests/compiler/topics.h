// Each runs its tests, and returns how many failed.
#ifndef COMPILER_TOPICS_H
#define COMPILER_TOPICS_H

int test_arguments(void);
int test_atomics(void);
int test_conversions(void);
int test_images(void);
int test_language(void);
int test_maths(void);
int test_options(void);
int test_overloads(void);
int test_random(void);
int test_refusals(void);
int test_version_3(void);

#endif
