<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Refusals;

use Sekali\Refusal;

/** 422 `too_many_differences` */
final class TooManyDifferences extends Refusal
{
}
