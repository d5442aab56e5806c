#pragma once

#include "model/catalog/components.h"
#include "model/collect/store/client/answer.h"

/// Where a store's targets run, as far as their labels tell.
namespace leaseline::prometheus {

// Each is empty, or -1, if the labels don't have it.
QString podIn(const Labels& labels);
QString instanceIn(const Labels& labels);
/// The instance without its port. It is also empty for `localhost`, which is another machine for each agent.
QString addressIn(const Labels& labels);
int portIn(const Labels& labels);
/// The replica's host, as its Lease would name it.
QString hostIn(const Labels& labels, const catalog::Component& component);

/// Whether the labels show that this is not the control plane's instance of the program, as with an application's etcd.
bool isAnotherInstance(const Labels& labels, const catalog::Component& component);

/// The addresses at which a store scrapes the control plane's other components. One job's labels often have only an
/// address, while another's have the node's name too.
class Hosts {
public:
    explicit Hosts(const catalog::Component& component)
        : m_component(component)
    {
    }

    /// The matchers of the other components' `up` series.
    QStringList matchers() const;
    /// Takes series with the labels of those.
    void learn(const Answer& answer);

    /// The name for a replica at this address: its host's, or else the address itself, so that all components on it
    /// have one name. Empty if no other component is known there.
    QString nameAt(const QString& address) const;

private:
    const catalog::Component& m_component;
    std::map<QString, QStringList> m_namesByAddress;
};

} // namespace leaseline::prometheus
