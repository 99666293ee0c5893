#pragma once
#include <map>
#include <memory>
#include <string>

struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

// Filled by static constructors.
std::map<std::string, std::unique_ptr<Shape>> &shapes();
int checked_area(const std::string &name);
