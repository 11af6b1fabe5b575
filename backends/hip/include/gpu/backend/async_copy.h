#pragma once

#include <gpu/plain/async_copy.h>
