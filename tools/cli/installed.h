// Finds the folder that holds docs/, examples/ and std/, from wherever the program is.
#ifndef WITS_CLI_INSTALLED_H
#define WITS_CLI_INSTALLED_H

// Takes argv[0], before anything changes the working folder.
void remember_program(const char *name);

// The folder's whole path, for the caller to free. Null if the program has been copied away from it.
char *find_installed_files(void);

#endif
