<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Format;
use Sekali\Http\Request;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type AuditView from Shapes
 * @phpstan-import-type Readiness from Shapes
 */
trait StatusRoutes
{
    /**
     * Tell that the process is alive.
     *
     * `GET /healthz`
     *
     * @return array<string, mixed>
     */
    public function getHealth(): array
    {
        $request = new Request('getHealth', 'GET', '/healthz');

        return $this->send($request)->json();
    }

    /**
     * Tell whether the server can move money.
     *
     * `GET /readyz`
     *
     * @return Readiness
     */
    public function getReadiness(): array
    {
        $request = new Request('getReadiness', 'GET', '/readyz', marks: ['database']);

        return $this->send($request)->json();
    }

    /**
     * Read the verdict of the last audit, whether the server or `sekali audit` ran it.
     *
     * `GET /audit`
     *
     * @return AuditView
     */
    public function getAudit(): array
    {
        $request = new Request('getAudit', 'GET', '/audit', marks: ['faults']);

        return $this->send($request)->json();
    }

    /**
     * Read this process's metrics, for Prometheus.
     *
     * `GET /metrics`
     */
    public function getMetrics(): string
    {
        $request = new Request('getMetrics', 'GET', '/metrics', marks: ['text/plain'], answer: Format::Text);

        return $this->send($request)->text();
    }
}
