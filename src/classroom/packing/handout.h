// What students get: a page about the assignment, and what gpulab needs to make their workspace. None of it is secret.
#pragma once

#include "classroom/model/assignment.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {

// The zip's one folder: the assignment file's name, made safe to type in a shell.
std::string handoutFolder(const Assignment& assignment);

ZipFiles handoutFiles(const Assignment& assignment);

}  // namespace gpulab::classroom
