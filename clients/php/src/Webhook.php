<?php

declare(strict_types=1);

namespace Sekali;

use InvalidArgumentException;
use SensitiveParameter;

/**
 * Checks deliveries, as the Standard Webhooks specification describes.
 *
 * @phpstan-import-type EventView from Shapes
 */
final class Webhook
{
    private const TOLERANCE_SECONDS = 300;

    /**
     * @param string $body The request's bytes, not JSON that was decoded and encoded again.
     * @param array<string, string|list<string|null>> $headers From `getallheaders()`, Symfony or PSR-7.
     * @param string|list<string> $secrets Give both while you replace one endpoint with another.
     * @return EventView
     * @throws InvalidSignature
     */
    public static function verify(string $body, array $headers, #[SensitiveParameter] string|array $secrets): array
    {
        $keys = array_map(self::signingKey(...), (array) $secrets);
        $id = self::header($headers, 'webhook-id');
        $timestamp = self::header($headers, 'webhook-timestamp');
        $signatures = explode(' ', self::header($headers, 'webhook-signature'));
        if (abs(time() - (int) $timestamp) > self::TOLERANCE_SECONDS) {
            throw new InvalidSignature("The webhook's timestamp is more than five minutes from this machine's clock.");
        }

        foreach ($keys as $key) {
            $expected = 'v1,' . base64_encode(hash_hmac('sha256', "$id.$timestamp.$body", $key, binary: true));
            foreach ($signatures as $signature) {
                if (hash_equals($expected, $signature)) {
                    return Http\Json::decode($body);
                }
            }
        }
        throw new InvalidSignature("The webhook's signature does not match its body and the secret.");
    }

    private static function signingKey(#[SensitiveParameter] string $secret): string
    {
        $key = base64_decode(preg_replace('/^whsec_/', '', $secret), strict: true);
        // Anyone could sign with an empty key.
        if ($key === false || $key === '') {
            throw new InvalidArgumentException('The webhook secret must be the whsec_… text that sekali showed.');
        }

        return $key;
    }

    /** @param array<string, string|list<string|null>> $headers */
    private static function header(array $headers, string $name): string
    {
        $values = (array) (array_change_key_case($headers)[$name] ?? []);

        return $values[0] ?? throw new InvalidSignature("The webhook has no $name header.");
    }
}
