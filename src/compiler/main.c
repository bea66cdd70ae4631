#include "program/language.h"

int main(void)
{
    return COMPILER_FAILED;
}
