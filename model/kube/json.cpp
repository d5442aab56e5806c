#include "model/kube/json.h"

#include "model/base/text.h"
#include "model/kube/limits.h"

namespace leaseline::kube {

Json Json::operator[](std::string_view key) const
{
    simdjson::dom::element child;
    return m_element && (*m_element)[key].get(child) == simdjson::SUCCESS ? Json(child) : Json();
}

std::vector<Json> Json::items() const
{
    std::vector<Json> items;
    if (simdjson::dom::array array; m_element && m_element->get(array) == simdjson::SUCCESS) {
        for (const auto item : array)
            items.emplace_back(item);
    }
    return items;
}

Json Json::at(size_t index) const
{
    simdjson::dom::element item;
    return m_element && m_element->at(index).get(item) == simdjson::SUCCESS ? Json(item) : Json();
}

std::vector<std::pair<std::string_view, Json>> Json::members() const
{
    std::vector<std::pair<std::string_view, Json>> members;
    if (simdjson::dom::object object; m_element && m_element->get(object) == simdjson::SUCCESS) {
        for (const auto member : object)
            members.emplace_back(member.key, Json(member.value));
    }
    return members;
}

std::optional<double> Json::number() const
{
    double number = 0;
    return m_element && m_element->get(number) == simdjson::SUCCESS ? std::optional(number) : std::nullopt;
}

std::string_view Json::view() const
{
    std::string_view text;
    return m_element && m_element->get(text) == simdjson::SUCCESS ? text : std::string_view();
}

QString Json::text() const
{
    const auto text = QString::fromUtf8(view().data(), qsizetype(view().size()));
    // Kubernetes names have no spaces, so text with one is a message.
    return text.contains(' ') ? plainMessage(text) : plainLine(text);
}

std::optional<qint64> Json::integer() const
{
    int64_t number = 0;
    return m_element && m_element->get(number) == simdjson::SUCCESS ? std::optional<qint64>(number) : std::nullopt;
}

bool Json::isTrue() const
{
    bool value = false;
    return m_element && m_element->get(value) == simdjson::SUCCESS && value;
}

Json Json::ofType(std::string_view type) const
{
    for (const auto& item : items()) {
        if (item["type"].view() == type)
            return item;
    }
    return {};
}

JsonParser::JsonParser()
{
    if (m_parser.allocate(4096, limits::nesting) != simdjson::SUCCESS)
        throw std::bad_alloc();
}

Result<Json> JsonParser::parse(QByteArrayView text)
{
    simdjson::dom::element root;
    // simdjson must not be given a null pointer, which an empty view may have.
    const auto error = text.isEmpty() ? simdjson::EMPTY : m_parser.parse(text.data(), size_t(text.size())).get(root);
    if (error == simdjson::DEPTH_ERROR)
        return Error{QString("the JSON nests deeper than the limit of %1 levels").arg(limits::nesting)};
    if (error != simdjson::SUCCESS || !root.is_object())
        return Error{"the answer is not a JSON object"};
    return Json(root);
}

} // namespace leaseline::kube
