// The name that cusparse.h had while there were two versions.
#pragma once

#include "cusparse.h"
