<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Request;
use Sekali\Pages;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type AdjustStock from Shapes
 * @phpstan-import-type CreateProduct from Shapes
 * @phpstan-import-type EditProduct from Shapes
 * @phpstan-import-type Product from Shapes
 * @phpstan-import-type StockReceipt from Shapes
 */
trait ProductsRoutes
{
    /**
     * Read a product.
     *
     * `GET /products/{id}`
     *
     * @return Product
     */
    public function getProduct(string|int $id): array
    {
        $request = new Request('getProduct', 'GET', '/products/%s', [$id], marks: ['id']);

        return $this->send($request)->json();
    }

    /**
     * Edit a product, unless someone else has since you read it.
     *
     * `PATCH /products/{id}`
     *
     * @param EditProduct $params
     * @return Product
     */
    public function editProduct(string|int $id, array $params, string $idempotencyKey, string|int $ifMatch): array
    {
        $request = new Request(
            'editProduct',
            'PATCH',
            '/products/%s',
            [$id],
            body: $params,
            idempotencyKey: $idempotencyKey,
            ifMatch: $ifMatch,
            marks: ['id'],
        );

        return $this->send($request)->json();
    }

    /**
     * List products.
     *
     * `GET /products`
     *
     * @param array{from?: string, to?: string, limit?: int, cursor?: string} $params
     * @return Pages<Product>
     */
    public function listProducts(array $params = []): Pages
    {
        $request = new Request('listProducts', 'GET', '/products', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Add a product.
     *
     * `POST /products`
     *
     * @param CreateProduct $params
     * @return Product
     */
    public function createProduct(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'createProduct',
            'POST',
            '/products',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Add units to stock, or remove some.
     *
     * `POST /products/{id}/stock`
     *
     * @param AdjustStock $params
     * @return StockReceipt
     */
    public function adjustStock(string|int $id, array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'adjustStock',
            'POST',
            '/products/%s/stock',
            [$id],
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['product_id'],
        );

        return $this->send($request)->json();
    }
}
