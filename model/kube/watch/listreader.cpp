#include "model/kube/watch/listreader.h"

namespace leaseline::kube {

namespace {

Failure malformed(const QString& detail)
{
    return {Fault::Malformed, detail, "Check that the kubeconfig's server is an API server, and not a sign-in page."};
}

} // namespace

std::optional<Failure> ListReader::feed(QByteArrayView bytes)
{
    const auto error = m_splitter.feed(bytes, [this](QByteArrayView text) -> std::optional<Error> {
        const auto item = m_parser.parse(text);
        if (!item)
            return item.error();
        m_onItem(*item);
        return std::nullopt;
    });
    return error ? std::optional(malformed(error->message)) : std::nullopt;
}

Result<ListReader::Page, Failure> ListReader::finish()
{
    const auto list = m_parser.parse(m_splitter.envelope());
    if (!list)
        return malformed(list.error().message);
    if (!(*list)["items"].exists() && !(*list)["kind"].view().ends_with("List"))
        return malformed("the answer is not a list");
    const auto metadata = (*list)["metadata"];
    return Page{metadata["resourceVersion"].text(), QByteArrayView(metadata["continue"].view()).toByteArray()};
}

} // namespace leaseline::kube
