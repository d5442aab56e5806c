#pragma once

#include "model/kube/failure.h"
#include "model/kube/json.h"
#include "model/kube/watch/splitters.h"

namespace leaseline::kube {

/// Parses one page of a list, item by item, as its bytes arrive.
class ListReader {
public:
    struct Page {
        QString resourceVersion;
        /// Empty on the last page.
        QByteArray continueToken;
    };

    explicit ListReader(std::function<void(const Json&)> onItem)
        : m_onItem(std::move(onItem))
    {
    }

    std::optional<Failure> feed(QByteArrayView bytes);
    Result<Page, Failure> finish();

private:
    std::function<void(const Json&)> m_onItem;
    ListSplitter m_splitter;
    JsonParser m_parser;
};

} // namespace leaseline::kube
