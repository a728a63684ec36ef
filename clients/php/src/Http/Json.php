<?php

declare(strict_types=1);

namespace Sekali\Http;

use BackedEnum;
use DateTimeInterface;
use InvalidArgumentException;
use JsonException;
use JsonSerializable;
use stdClass;

/** @internal */
final class Json
{
    /** sekali reads null as a field that was left out. A refund or a capture with neither of these takes everything. */
    private const NEVER_NULL = ['amount', 'items'];

    public static function encode(mixed $value): string
    {
        $flags = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION;
        try {
            return json_encode($value, $flags | JSON_THROW_ON_ERROR);
        } catch (JsonException $error) {
            throw new InvalidArgumentException("The request cannot be sent as JSON: {$error->getMessage()}", 0, $error);
        }
    }

    /**
     * A sum that is too large for an int becomes a string of digits, where PHP would round it to a float.
     *
     * @throws JsonException
     */
    public static function decode(string $json): mixed
    {
        return json_decode($json, associative: true, flags: JSON_BIGINT_AS_STRING | JSON_THROW_ON_ERROR);
    }

    /** Turns times, enums and collections into plain values. Outside `metadata`, it refuses floats and null amounts. */
    public static function plain(mixed $value, string $field = ''): mixed
    {
        if ($value instanceof DateTimeInterface) {
            return $value->format(DATE_RFC3339_EXTENDED);
        }
        if ($value instanceof BackedEnum) {
            return $value->value;
        }
        if ($value instanceof JsonSerializable) {
            return self::plain($value->jsonSerialize(), $field);
        }
        if ($value instanceof stdClass) {
            return (object) self::plain((array) $value, $field);
        }
        if (is_float($value)) {
            throw new InvalidArgumentException(
                "$field is the float " . var_export($value, true) . '. Send an int or a string of digits, '
                . "and count money in the currency's smallest unit."
            );
        }
        if (is_array($value)) {
            foreach ($value as $name => $inner) {
                $path = $field === '' ? (string) $name : "$field.$name";
                if ($name !== 'metadata') {
                    $value[$name] = self::plain($inner, $path);
                }
                if ($value[$name] === null && in_array($name, self::NEVER_NULL, strict: true)) {
                    throw new InvalidArgumentException(
                        "$path is null. Give it a value, or leave it out if you mean the whole amount."
                    );
                }
            }
        }

        return $value;
    }
}
