#pragma once

#include <QByteArray>

namespace leaseline::test {

/// A made-up `/metrics` of an API server, with the real families, labels and buckets of the largest ones.
struct ApiScrape {
    /// Each adds about 55 kB. Their groups sort before the built-in `storage.k8s.io`.
    int customResources = 0;
    /// The calls so far with each of three verbs on each resource. All took 0.1 s.
    int calls = 1;
    /// The numbers of the custom resources start here. A lower number sorts earlier.
    int firstNumber = 1000;
    /// Adds a family of about this size that Leaseline does not keep.
    qsizetype unwantedBytes = 0;

    QByteArray text() const;
};

} // namespace leaseline::test
