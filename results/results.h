// Filled in with the first module of this folder.
