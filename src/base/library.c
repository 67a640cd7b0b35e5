#include "base/library.h"

#include <dlfcn.h>

#include "base/alloc.h"

void *library_find(const char *soname, const char *symbol)
{
	void *library = dlopen(soname, RTLD_LAZY);
	void *address = library ? dlsym(library, symbol) : NULL;
	if (!address)
		die(dlerror());
	return address;
}
