/** Most of what docutils reads, with the marks that `markWords` should add. Its titles are linked to. */
export const MARKED_RST = `ǂA ǂyear
=======

:Author: Sprout Team
:ǂSeason: ǂEarly ǂspring

.. A comment
   with more words

ǂSee \`ǂWinter ǂcare <Winter care_>\`__, \`ǂshop <shop_>\`__, \`ǂour ǂblog <https://example.com/blog>\`__ ǂand [1]_ |sign|.

.. _shop: https://example.com/shop
.. |sign| replace:: ǂthe *ǂgreen* ǂsign
.. [1] ǂNot ǂin \`\`deep frost\`\`.

ǂWinter ǂcare
-------------

1. ǂCover **ǂyoung ǂplants**::

      cover --all beds

2. ǂRest

ǂLoam : noun
    ǂGood ǂsoil.

-v, --verbose  ǂSay ǂmore.

| ǂRoses ǂare ǂred
| ǂand ǂtall

.. note:: ǂWater ǂless.

.. figure:: rose.png
   :alt: ǂA ǂrose
   :width: 20

   ǂIts ǂcaption.

.. code:: sh

   echo Some words

>>> print('Some words')
Some words

.. csv-table:: ǂBeds
   :header: "ǂPlant", "ǂSoil"

   "ǂBeans, ǂtall", 12
`;

export const RST_SOURCE = MARKED_RST.replaceAll('ǂ', '')
  .replace('`Winter care <Winter care_>`__', '`Winter care`_')
  .replace('`shop <shop_>`__', 'shop_')
  .replace('blog>`__', 'blog>`_')
  .replace('Cover **young', 'Cover\n   **young');

export const RST_TABLES = `+-------+--------------+
| Plant | Care         |
+=======+=======+======+
| Beans | Water | Weed |
| and   +-------+------+
| peas  | - Rest       |
|       | - \`\`a | b\`\`  |
+-------+--------------+

=====  =====  ====
Inputs        Sum
------------  ----
One    Two    Both of them
=====  =====  ====
Red    Light  Pink
       blue
=====  =====  ====

+-------+------+
| Plant | Care |
+=======+======+
| Beans | Weed |
+-------+------+
`;
