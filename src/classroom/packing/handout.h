// What students get: a workspace with the assignment's labs, and a page about it. It has nothing that is secret.
#pragma once

#include "classroom/model/assignment.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {

// The zip's one folder: the assignment file's name, made safe to type in a shell.
std::string handoutFolder(const Assignment& assignment);

ZipFiles handoutFiles(const Assignment& assignment);

}  // namespace gpulab::classroom
