<?php

declare(strict_types=1);

namespace Sekali\Tools;

use LogicException;

/** Writes JSON schemas as the PHPDoc types that PHPStan, Psalm and editors read. */
final class Types
{
    private const LONGEST_INLINE = 70;

    /** @var array<string, true> The aliases that the types written so far have named. */
    public array $used = [];

    /** @param array<string, array<string, mixed>> $schemas */
    public function __construct(private readonly array $schemas)
    {
    }

    /** @param array<string, mixed> $schema */
    public function of(array $schema): string
    {
        return self::union($this->alternatives($schema));
    }

    /** @param list<string> $types */
    public static function union(array $types): string
    {
        $types = array_unique($types);
        $inline = implode('|', $types);
        if (count($types) === 1 || strlen($inline) <= self::LONGEST_INLINE || str_contains($inline, "\n")) {
            return $inline;
        }

        return "(\n" . self::indent(implode("\n|", $types)) . "\n)";
    }

    public static function indent(string $text): string
    {
        return preg_replace('/^(?=.)/m', '    ', $text);
    }

    /** Only shapes get an alias. An id or an amount is clearer as `string` or `int`. */
    public function hasAlias(string $name): bool
    {
        $schema = $this->resolved($this->schemas[$name]);
        $choices = array_map($this->resolved(...), $schema['oneOf'] ?? $schema['anyOf'] ?? []);

        return array_column([$schema, ...$choices], 'properties') !== [];
    }

    /**
     * Follows a reference, and merges the parts of an `allOf`.
     *
     * @param array<string, mixed> $schema
     * @return array<string, mixed>
     */
    public function resolved(array $schema): array
    {
        if (isset($schema['$ref'])) {
            return $this->resolved($this->schemas[basename($schema['$ref'])]);
        }
        if (!isset($schema['allOf'])) {
            return $schema;
        }
        $parts = array_map($this->resolved(...), $schema['allOf']);
        unset($schema['allOf']);

        return array_reduce($parts, $this->merged(...), $schema);
    }

    /**
     * @param array<string, mixed> $whole
     * @param array<string, mixed> $part
     * @return array<string, mixed>
     */
    private function merged(array $whole, array $part): array
    {
        foreach ([[$whole, $part], [$part, $whole]] as [$choice, $common]) {
            if (isset($choice['oneOf'])) {
                return ['oneOf' => array_map(fn (array $one): array => ['allOf' => [$common, $one]], $choice['oneOf'])];
            }
        }
        $merged = $part + $whole;
        if (isset($merged['properties'])) {
            $merged['properties'] = array_replace($whole['properties'] ?? [], $part['properties'] ?? []);
            $merged['required'] = [...$whole['required'] ?? [], ...$part['required'] ?? []];
        }

        return $merged;
    }

    /**
     * @param array<string, mixed> $schema
     * @return list<string>
     */
    private function alternatives(array $schema): array
    {
        $name = basename($schema['$ref'] ?? '');
        if ($name !== '' && $this->hasAlias($name)) {
            $this->used[$name] = true;

            return [$name];
        }
        $schema = $this->resolved($schema);
        $values = array_key_exists('const', $schema) ? [$schema['const']] : $schema['enum'] ?? [];
        if ($values !== []) {
            return array_map(fn (mixed $value): string => $value === null ? 'null' : var_export($value, true), $values);
        }
        // Beside `properties`, a choice only says which of them go together.
        $choices = isset($schema['properties']) ? [] : $schema['oneOf'] ?? $schema['anyOf'] ?? [];
        if ($choices !== []) {
            return array_merge(...array_map($this->alternatives(...), $choices));
        }

        $types = (array) ($schema['type'] ?? (isset($schema['properties']) ? 'object' : 'any'));

        return array_merge(...array_map(fn (string $type): array => $this->ofType($type, $schema), $types));
    }

    /**
     * @param array<string, mixed> $schema
     * @return list<string>
     */
    private function ofType(string $type, array $schema): array
    {
        return match ($type) {
            'any' => ['mixed'],
            'null', 'string' => [$type],
            'boolean' => ['bool'],
            'integer' => ['int'],
            'array' => ['list<' . $this->of($schema['items'] ?? []) . '>'],
            'object' => [$this->shape($schema)],
            default => throw new LogicException("The schema type \"$type\" has no PHP type here."),
        };
    }

    /** @param array<string, mixed> $schema */
    private function shape(array $schema): string
    {
        if (($schema['properties'] ?? []) === []) {
            $values = $schema['additionalProperties'] ?? true;

            return $values === false ? 'array{}' : 'array<string, ' . $this->of($values === true ? [] : $values) . '>';
        }
        $fields = [];
        foreach ($schema['properties'] as $name => $field) {
            $mark = in_array($name, $schema['required'] ?? [], strict: true) ? '' : '?';
            // A sum has no stated size, and can be too large for an int.
            $isSum = ($field['type'] ?? null) === 'integer' && !isset($field['format']) && !isset($field['maximum']);
            $fields[] = "$name$mark: " . ($isSum ? 'int|numeric-string' : $this->of($field));
        }
        $inline = implode(', ', $fields);
        if (strlen($inline) <= self::LONGEST_INLINE) {
            return "array{{$inline}}";
        }

        return "array{\n" . self::indent(implode(",\n", $fields)) . ",\n}";
    }
}
