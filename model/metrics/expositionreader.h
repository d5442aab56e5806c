#pragma once

#include "model/base/result.h"
#include "model/metrics/scrape.h"

#include <optional>
#include <string>

namespace leaseline::metrics {

/// A sample's value or a bucket's bound, `NaN` and `+Inf` included.
std::optional<double> parseNumber(std::string_view text);

/// One line of a body. Its text is valid only during the call that passes it on.
struct Sample {
    /// The name and the labels, as they were written.
    std::string_view series;
    /// A hash of the name and the labels, in which the order of the labels makes no difference.
    quint64 identity = 0;
    double value = 0;

    /// This is the costly part of reading a line.
    SeriesKey key() const;
};

/// Reads one body in the Prometheus text format, piece by piece, and holds at most one line of it.
class ExpositionReader {
public:
    class Listener {
    public:
        /// The samples that follow have this name. Gives whether they are wanted.
        virtual bool beginName(std::string_view name) = 0;
        virtual std::optional<Error> addSample(const Sample& sample) = 0;
        /// A line `# TYPE name type`.
        virtual void declareType(std::string_view name, std::string_view type) = 0;

    protected:
        ~Listener() = default;
    };

    /// A piece may end anywhere. Of the lines of an unwanted name only the first is checked. An error gives a line
    /// number and never quotes the body. Do not go on after one.
    std::optional<Error> feed(std::string_view piece, Listener& listener);
    /// Call it at the end of the body, which must also be the end of a line.
    std::optional<Error> finish() const;

private:
    std::optional<Error> readLine(std::string_view line, Listener& listener);
    std::optional<Error> readSample(std::string_view line, Listener& listener);

    /// The start of a line that the last piece did not finish.
    std::string m_unfinished;
    qint64 m_linesRead = 0;
    /// Of the last sample.
    std::string m_name;
    bool m_isNameWanted = false;
};

} // namespace leaseline::metrics
