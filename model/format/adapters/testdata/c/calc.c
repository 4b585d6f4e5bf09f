#include <stdio.h>
#include <stdlib.h>

/* calc LOG NAME N notes that the test ran, and takes a branch that depends on N. */
int main(int argc, char **argv) {
    FILE *log = fopen(argv[1], "a");
    fprintf(log, "%s\n", argv[2]);
    if (atoi(argv[3]) < 0) {
        puts("negative");
    } else if (atoi(argv[3]) > 0) {
        puts("positive");
    }
    return fclose(log);
}
