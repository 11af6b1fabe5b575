// A class as `gpulab grade` enrols it, without running anything.
#pragma once

#include "classroom/class_files.h"
#include "classroom/model/student.h"

// The deadline is Monday 12 October 2026, 23:59, and a late day costs 10%. `lines` go before [late].
gpulab::classroom::Assignment octoberWeek(const std::string& lines = "");

// `files` are the names in a download. The texts of the gradebook and the roster may be empty.
gpulab::classroom::GradedClass enrolled(const gpulab::classroom::Assignment& assignment,
                                        const std::vector<std::string>& files, const std::string& gradebook,
                                        const std::string& roster = "");

// Each student as "label=total; ", if every submission earns 100. The total is "?" if it is not known.
std::string totalsOf(const gpulab::classroom::GradedClass& graded);
