#pragma once

#include "model/base/result.h"

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <simdjson.h>

namespace leaseline::kube {

/// A view into a parsed document, valid until its parser's next use. A value that is missing or has the wrong type
/// reads as empty.
class Json {
public:
    Json() = default;
    explicit Json(simdjson::dom::element element)
        : m_element(element)
    {
    }

    bool exists() const { return m_element && !m_element->is_null(); }
    bool isObject() const { return m_element && m_element->is_object(); }
    Json operator[](std::string_view key) const;
    std::vector<Json> items() const;
    Json at(size_t index) const;
    std::vector<std::pair<std::string_view, Json>> members() const;

    std::string_view view() const;
    /// As one line without secrets or control characters. See `plainLine`.
    QString text() const;
    std::optional<qint64> integer() const;
    std::optional<double> number() const;
    bool isTrue() const;

    /// The item of this list whose field `type` has that value, such as the `Ready` entry of `status.conditions`.
    Json ofType(std::string_view type) const;

private:
    std::optional<simdjson::dom::element> m_element;
};

class JsonParser {
public:
    JsonParser();
    /// The text must hold one object.
    Result<Json> parse(QByteArrayView text);

private:
    simdjson::dom::parser m_parser;
};

} // namespace leaseline::kube
