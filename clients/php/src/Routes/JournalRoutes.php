<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Format;
use Sekali\Http\Request;
use Sekali\Pages;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type Summary from Shapes
 * @phpstan-import-type TransactionDetail from Shapes
 * @phpstan-import-type TransactionView from Shapes
 * @phpstan-import-type TrialBalance from Shapes
 */
trait JournalRoutes
{
    /**
     * Read a transaction.
     *
     * `GET /transactions/{id}`
     *
     * @return TransactionDetail
     */
    public function getTransaction(string|int $id): array
    {
        $request = new Request('getTransaction', 'GET', '/transactions/%s', [$id], marks: ['transaction_id']);

        return $this->send($request)->json();
    }

    /**
     * List a transaction's refunds.
     *
     * `GET /transactions/{id}/refunds`
     *
     * @param array{limit?: int, cursor?: string} $params
     * @return Pages<TransactionView>
     */
    public function listRefunds(string|int $id, array $params = []): Pages
    {
        $request = new Request(
            'listRefunds',
            'GET',
            '/transactions/%s/refunds',
            [$id],
            query: $params,
            marks: ['data'],
        );

        return $this->pages($request);
    }

    /**
     * List transactions.
     *
     * `GET /transactions`
     *
     * @param array{
     *     type?: (
     *         'topup'
     *         |'charge'
     *         |'withdraw'
     *         |'transfer'
     *         |'refund'
     *         |'capture'
     *         |'order'
     *         |'expiry'
     *         |'reversal'
     *         |'reinstatement'
     *         |'opening'
     *         |'fee'
     *         |'share'
     *         |'share_refund'
     *     ),
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     key_id?: string,
     *     actor?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<TransactionView>
     */
    public function listTransactions(array $params = []): Pages
    {
        $request = new Request('listTransactions', 'GET', '/transactions', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Sum each account, by currency.
     *
     * `GET /trial-balance`
     *
     * @return Pages<TrialBalance>
     */
    public function getTrialBalance(): Pages
    {
        $request = new Request('getTrialBalance', 'GET', '/trial-balance', marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Download the journal, oldest first.
     *
     * `GET /export`
     *
     * @param array{
     *     format?: 'csv'|'jsonl'|'hledger',
     *     user_id?: string,
     *     currency?: string,
     *     type?: (
     *         'topup'
     *         |'charge'
     *         |'withdraw'
     *         |'transfer'
     *         |'refund'
     *         |'capture'
     *         |'order'
     *         |'expiry'
     *         |'reversal'
     *         |'reinstatement'
     *         |'opening'
     *         |'fee'
     *         |'share'
     *         |'share_refund'
     *     ),
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     key_id?: string,
     *     actor?: string,
     * } $params
     * @return resource
     */
    public function exportTransactions(array $params = []): mixed
    {
        $request = new Request(
            'exportTransactions',
            'GET',
            '/export',
            query: $params,
            marks: ['application/x-ndjson', 'text/csv', 'text/plain'],
            answer: Format::File,
        );

        return $this->send($request)->stream();
    }

    /**
     * Sum the movements of each period.
     *
     * `GET /reports/summary`
     *
     * @param array{
     *     from?: string,
     *     to?: string,
     *     by?: 'day'|'month',
     *     user_id?: string,
     *     currency?: string,
     * } $params
     * @return Summary
     */
    public function getSummary(array $params = []): array
    {
        $request = new Request('getSummary', 'GET', '/reports/summary', query: $params, marks: ['timezone']);

        return $this->send($request)->json();
    }

    /**
     * Download the same sums for a spreadsheet, in major units.
     *
     * `GET /reports/summary.csv`
     *
     * @param array{
     *     from?: string,
     *     to?: string,
     *     by?: 'day'|'month',
     *     user_id?: string,
     *     currency?: string,
     *     locale?: 'id'|'en',
     * } $params
     * @return resource
     */
    public function exportSummary(array $params = []): mixed
    {
        $request = new Request(
            'exportSummary',
            'GET',
            '/reports/summary.csv',
            query: $params,
            marks: ['text/csv'],
            answer: Format::File,
        );

        return $this->send($request)->stream();
    }
}
